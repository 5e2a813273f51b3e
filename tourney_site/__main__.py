from tourney_site.console import main

main()
