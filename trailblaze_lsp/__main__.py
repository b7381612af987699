import sys

from trailblaze_lsp.cli.main import main

sys.exit(main())
