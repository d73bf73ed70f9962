"""Read a course file, and make the edition of each page that students see on a given day."""
