from stgan_bench.cli.main import main

main()
