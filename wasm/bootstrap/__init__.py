"""Gets the toolchain and libraries, and builds. It needs only Python's standard library."""
