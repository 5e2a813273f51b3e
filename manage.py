#!/usr/bin/env python
from tourney_site.console import main

if __name__ == "__main__":
    main()
