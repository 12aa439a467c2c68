match_parameters <- function(given, parameters, what) {
  places <- match(parameters, given)
  if (anyNA(places)) refuse(what, " lack ", toString(parameters[is.na(places)]))
  places
}

# Gives a vector, or a matrix with a row for each point, in the order of `parameters`. Points that
# have names go by them.
as_points <- function(points, parameters) {
  if (is.list(points)) {
    columns <- unclass(points)[match_parameters(names(points), parameters, "the points")]
    if (any(lengths(columns) != length(columns[[1]]))) refuse("the columns differ in length")
    if (any(vapply(columns, is.factor, NA))) refuse("points must be numeric, not factors")
    return(do.call(cbind, columns))
  }
  is_table <- is.matrix(points)
  given <- if (is_table) dimnames(points)[[2L]] else names(points)
  if (is.null(given)) {
    width <- if (is_table) dim(points)[2L] else length(points)
    if (width != length(parameters)) {
      refuse("a point has ", width, " values; expected ", length(parameters))
    }
    return(points)
  }
  places <- match_parameters(given, parameters, "the points")
  if (is_table) points[, places, drop = FALSE] else points[places]
}

as_point <- function(point, parameters) {
  point <- as_points(point, parameters)
  if (length(point) != length(parameters)) refuse("expected one point, not ", nrow(point))
  point
}

with_columns <- function(table, columns) {
  colnames(table) <- columns
  table
}
