"""The figures that the papers report, as fractions. They are shown beside results and never used in computing one."""

NRAF_PAPER = "Ravindran, Anderson and Slaney (2004)"
NRAF_CORPUS = "NOISEX, BBC effects, RWC music and spoken digits"
NRAF_ACCURACY = {  # Table 1
    "mfcc": {"mean-variance": 0.8585, "all-frames": 0.8105, "stacked": 0.8238},
    "nraf": {"mean-variance": 0.9022, "all-frames": 0.9297},
}
NRAF_CLASSES = "noise", "animal", "music", "speech"
NRAF_CONFUSION = {  # Tables 2 to 6, transposed so that rows are the true classes
    "mfcc": {
        "mean-variance": ((310, 0, 34, 0), (18, 140, 22, 0), (30, 55, 269, 0), (0, 0, 0, 246)),
        "all-frames": ((253, 47, 0, 44), (9, 137, 34, 0), (31, 39, 275, 9), (0, 0, 0, 246)),
        "stacked": ((343, 0, 1, 0), (56, 115, 8, 1), (55, 42, 226, 31), (1, 0, 3, 242)),
    },
    "nraf": {
        "mean-variance": ((294, 50, 0, 0), (19, 140, 9, 12), (1, 12, 339, 2), (20, 3, 2, 241)),
        "all-frames": ((344, 0, 0, 0), (31, 148, 1, 0), (0, 49, 305, 0), (0, 0, 0, 246)),
    },
}
NRAF_ERRATA = {
    ("nraf", "mean-variance"): "Its speech row adds up to 266 of 246 clips.",
    ("nraf", "all-frames"): "It gives 92.79 %, where the paper's Table 1 says 92.97 %.",
}
NRAF_NOISE_ERROR = {  # Table 7, by SNR in dB
    "mfcc": {None: 0.0, 15: 0.4033, 10: 0.41, 5: 0.41},
    "nraf": {None: 0.0033, 15: 0.1766, 10: 0.264, 5: 0.3816},
}
NRAF_MAJORITY_ERROR = 0.41

AMS_PAPER = "Ağcaer, Schlesinger, Hoffmann and Martin (2015)"
AMS_CORPUS = "dcase2013"
AMS_ACCURACY = 0.85
AMS_SEARCH = 60, 22  # generations and population
