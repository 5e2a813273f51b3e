"""A program that reads an SVG and writes a PNG. resvg holds the GIL, so in the server it would stop every ploy."""

import sys

FAMILY = "EB Garamond"


def main() -> None:
    import fontpkg_eb_garamond
    import resvg_py

    # The computer's own fonts supply the scripts that ours lacks.
    png = resvg_py.svg_to_bytes(
        svg_string=sys.stdin.buffer.read().decode(),
        font_dirs=[str(fontpkg_eb_garamond.ROOT)],
        font_family=FAMILY,
    )
    sys.stdout.buffer.write(png)


if __name__ == "__main__":
    main()
