from makolet.cli.app import main

main()
