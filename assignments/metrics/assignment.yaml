title: Evaluating a classifier
banned: [sklearn, scipy]
