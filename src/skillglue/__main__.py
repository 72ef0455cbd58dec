from skillglue.cli import main

main()
