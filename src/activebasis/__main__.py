from activebasis.cli import main

main()
