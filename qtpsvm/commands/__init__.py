"""One module for each subcommand of ``qtpsvm``."""
