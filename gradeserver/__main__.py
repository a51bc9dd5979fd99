from gradeserver.command import main

main()
