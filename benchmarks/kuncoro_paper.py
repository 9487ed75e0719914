"""The figures that Kuncoro et al. report, from models trained on the Wall Street Journal."""

# LAS for tanh, cube and LSTM, under the names that start EWT's sentence ids.
TABLE_1 = {
    "answers": (74.1, 74.9, 74.6),
    "email": (74.6, 75.6, 74.4),
    "newsgroup": (79.3, 79.9, 80.2),
    "reviews": (76.5, 77.2, 77.0),
    "weblog": (80.7, 81.1, 81.2),
}

LENGTHS = ("1", "2", "3-6", "7+")
TABLE_2 = {
    "precision": {
        "tanh": (91.4, 87.9, 81.7, 68.1),
        "cube": (92.2, 88.9, 83.4, 70.3),
        "lstm": (91.7, 89.3, 82.6, 73.5),
    },
    "recall": {
        "tanh": (93.1, 90.3, 79.2, 62.6),
        "cube": (93.6, 91.0, 81.3, 65.6),
        "lstm": (93.0, 90.1, 81.4, 69.5),
    },
}

# UAS without and with dropout.
TABLE_3 = {"cube": (89.1, 89.5), "lstm": (87.4, 89.5)}

# Dev UAS, test UAS and the best epoch.
TABLE_4 = {
    ("L2", 0.0): (80.2, 80.0, 42),
    ("L2", 1e-8): (80.7, 80.8, 25),
    ("L2", 1e-7): (79.9, 80.3, 43),
    ("L2", 1e-6): (79.8, 80.1, 43),
    ("L2", 1e-5): (80.5, 80.4, 46),
    ("L2", 1e-4): (83.4, 82.9, 206),
    ("L2", 1e-3): (81.6, 81.6, 159),
    ("E-H", 0.2): (84.4, 84.3, 97),
    ("E-H", 0.4): (85.8, 85.7, 257),
    ("E-H", 0.6): (86.2, 85.5, 273),
    ("H-O", 0.2): (81.8, 81.6, 52),
    ("H-O", 0.4): (82.3, 82.1, 93),
    ("H-O", 0.6): (81.9, 81.7, 69),
    ("both", 0.2): (85.4, 85.0, 122),
    ("both", 0.4): (86.1, 85.9, 315),
    ("both", 0.6): (85.3, 85.3, 500),
}

FIGURE_4_SIZES = (20, 60, 120)
