"""Starts the vehicle-workbook command."""

import gc


def start() -> None:
    from rules_lib._workbook.command.cli import main
    from rules_lib._workbook.command.terminal import redirect_as_utf8

    redirect_as_utf8()
    try:
        main(prog_name="vehicle-workbook")
    finally:
        # Collecting every loaded module on the way out takes longer than most answers do.
        gc.freeze()


if __name__ == "__main__":
    start()
