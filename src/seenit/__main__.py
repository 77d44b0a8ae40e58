from seenit.interfaces.cli import main

main()
