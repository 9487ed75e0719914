import sys

from srcy.cli.main import main

sys.exit(main())
