"""What a self-check does beyond its cases, by looking into the student's code. Grading does none of it."""
