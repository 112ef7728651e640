"""nbgrader's settings for this course. `logreg` reads the same file."""

from logreg_grader import nbgrader_hooks

c = get_config()  # noqa: F821

# Makes `nbgrader autograde` and the formgrader's button repair, confine and judge as `logreg grade`
# does, and adds labkit to every release.
nbgrader_hooks.install(c)

c.CourseDirectory.course_id = "logreg"

# Caps on one student's notebook. These are the defaults.
# c.Logreg.seconds = 15
# c.Logreg.memory_mb = 1024
# c.Logreg.disk_mb = 64
# c.Logreg.output_kb = 20

# Only for submissions that you would run as your own code: this turns confinement off.
# c.Logreg.trusted = True
