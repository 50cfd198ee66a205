title: The learning problem and empirical risk minimisation
banned: [sklearn, scipy]
