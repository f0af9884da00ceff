from rules_lib.cli import main

main(prog_name="vehicle-workbook")
