"""The five descriptors as the paper defines them: from one frame to the next, on unverified silhouettes."""
