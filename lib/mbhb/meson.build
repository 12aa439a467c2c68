core_sources +=
    files('amplitude_prior.cpp', 'blind_search.cpp', 'chart.cpp', 'fast_likelihood.cpp',
          'frames.cpp', 'grid.cpp', 'likelihood.cpp', 'local_optimiser.cpp', 'moves.cpp',
          'quadrature.cpp', 'ridge.cpp', 'ridge_survey.cpp', 'template_match.cpp',
          'template_search.cpp', 'trace.cpp', 'walker.cpp', 'windowed_signal.cpp', 'nulls.cpp',
          'segment.cpp', 'simulated_series.cpp', 'simulation.cpp', 'sky.cpp', )
