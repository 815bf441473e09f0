from mcmc_tui.cli import main

main()
