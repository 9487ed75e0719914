"""Fine-tunes a Hugging Face encoder on treebanks, and labels text with it.

docs/training.md has its manual.
"""

from labeller.cli import main

if __name__ == "__main__":
    main()
