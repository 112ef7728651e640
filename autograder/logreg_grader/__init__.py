"""The `logreg` command. A submission flows one way, and the packages are named for its stations:

platforms -> collect -> repair -> sandbox -> judge -> store -> report, marking
"""
