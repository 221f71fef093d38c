"""The guided lesson: a strip above whichever page a stop needs."""
