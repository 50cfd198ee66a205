title: Decision trees
banned: [sklearn, scipy]
