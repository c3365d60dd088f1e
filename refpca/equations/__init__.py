"""One formula a function: plain arrays in and out, no checks and no options. `notation` lists the symbols.

A faster rearrangement of a formula is an equation of its own, below the textbook form and tested equal to it.
"""

from .centering import center
from .classes import class_probabilities, discriminant
from .control_limits import (
    calibration_t2_limit,
    jackson_mudholkar_limit,
    matched_chi_squared,
    new_row_t2_limit,
    power_sums,
)
from .covariance import (
    block_share,
    correlation_matrix,
    covariance_matrix,
    covariance_times,
    gram_matrix,
    gram_times,
    pair_covariance,
    recentred_covariance,
    scaled_covariance,
    smaller_product,
)
from .data_space import sample_weights, similarities, similarity_layer
from .distances import gram_from_distances, q_contributions, q_statistic, t_squared, t_squared_contributions
from .eigen import (
    conventional_signs,
    eigenpairs,
    gram_loadings,
    svd_eigenpairs,
    triangular_factor,
    variance_along,
    variance_shares,
)
from .errors import broken_stick, left_out_residuals, r_squared, rmse
from .importance import explained_sums_of_squares, linear_sensitivity, sensitivity, vip
from .kernels import center_kernel, gaussian_kernel, kernel_pls_weight, linear_kernel, polynomial_kernel
from .least_squares import condition_number, normal_equations, pseudo_inverse, unscaled_condition_number
from .mean import column_means
from .nipals import (
    deflate,
    deflate_covariance,
    doubled_stride,
    nipals_step,
    nipals_step_with_missing,
    observed_scores,
    observed_slopes,
    observed_sums_of_squares,
    power_step,
    score_variance,
)
from .pcr import explicit_prediction, implicit_coefficients, nested_predictions, score_coefficients
from .pls import pls_loading, pls_weight, response_mix, undeflated_score, undeflated_weights, weight_from_products
from .projection import folded_projection, folded_transpose, project
from .reconstruction import feature_vector, project_out, reconstruct, residuals, stored_numbers
from .scaling import (
    autoscale,
    matrix_scaling,
    range_scaling,
    rescale,
    standard_normal_variate,
    tsne_divisor,
    unit_length,
    unscale,
)
from .smoothing import moving_filter, savitzky_golay_weights, transposed_filter
from .standard_deviation import observed_standard_deviations, recentred_variances, standard_deviations, variances
from .whitening import pca_whiten, unwhiten, zca_whiten
