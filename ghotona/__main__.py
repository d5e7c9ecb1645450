from ghotona.cli import main

main()
