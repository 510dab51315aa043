"""`python -m analogfe`."""

from analogfe.cli import main

main()
