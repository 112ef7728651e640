"""The `logreg` command. A submission flows one way, and the packages are named for its stations:

collect -> repair -> run -> judge -> record -> report
"""
