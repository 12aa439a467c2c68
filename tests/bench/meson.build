executable('sampler_evidence', 'sampler_evidence.cpp', dependencies: core)
