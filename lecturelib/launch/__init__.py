"""`lecturelib start`, and the one server setting that it changes."""
