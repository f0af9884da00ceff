"""The live workbook as a static site. `build` and `runtime` make it. The rest run on Pyodide."""
