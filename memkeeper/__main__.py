from memkeeper.cli import main

main()
