title: Nearest neighbours
banned: [sklearn, scipy]
