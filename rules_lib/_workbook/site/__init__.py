"""The live workbook as a static site: the build, and the kernel that runs in a browser."""
