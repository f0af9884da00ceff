"""Starts the vehicle-workbook command."""

import gc


def start() -> None:
    from rules_lib.cli import main

    try:
        main(prog_name="vehicle-workbook")
    finally:
        # Collecting every loaded module on the way out takes longer than most answers do.
        gc.freeze()


if __name__ == "__main__":
    start()
