from samekind.cli import main

main()
