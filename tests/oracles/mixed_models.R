# Fits mixed models with lme4 and ordinal, as the oracle and the peer of morphgram's own.
#
#   Rscript tests/oracles/mixed_models.R TRIALS FITS [full]
#
# TRIALS is a table from simulated_study.simulate_frames. FITS has the columns response, family,
# transform and random. Each fit is printed with R's values, so this refreshes the tests' fixture:
#
#   Rscript tests/oracles/mixed_models.R tests/data/mixed/simulated.tsv.gz tests/data/mixed/r.tsv
#
# With `full`, only the fit that has the score is made, and with R's default settings.
suppressMessages({library(lme4); library(ordinal)})
arguments <- commandArgs(trailingOnly = TRUE)
is_timed <- length(arguments) > 2
trials <- read.delim(arguments[1], stringsAsFactors = TRUE)
trials$order <- factor(trials$order)
trials$score <- as.vector(scale(trials$mine))
fits <- read.delim(arguments[2])[c("response", "family", "transform", "random")]

fit <- function(row, fixed) {
  y <- trials[[row$response]]
  trials$y <- switch(row$transform, z = ave(y, trials$subject, FUN = scale), log = log(y), none = y)
  if (row$family == "ordinal") trials$y <- ordered(y)
  formula <- as.formula(paste("y ~", fixed, "+", row$random))
  if (row$family == "ordinal") return(clmm(formula, trials))
  if (row$family == "binomial") {
    exact <- glmerControl(optimizer = "bobyqa", tolPwrss = 1e-12)
    return(glmer(formula, trials, binomial, control = if (is_timed) glmerControl() else exact))
  }
  exact <- lmerControl(optimizer = "bobyqa")
  lmer(formula, trials, REML = FALSE, control = if (is_timed) lmerControl() else exact)
}

for (number in seq_len(nrow(fits))) {
  row <- fits[number, ]
  seconds <- system.time(full <- suppressMessages(fit(row, "score")))
  slope <- coef(summary(full))["score", 1:2] / sd(trials$mine)
  fits[number, c("deviance", "slope", "slope_se")] <- c(-2 * logLik(full), slope)
  fits[number, "aic"] <- AIC(full)
  if (is_timed) {
    fits[number, "seconds"] <- seconds[["user.self"]] + seconds[["sys.self"]]
  } else {
    fits[number, "chi2"] <- 2 * (logLik(full) - logLik(suppressMessages(fit(row, "1"))))
  }
}
write.table(fits, stdout(), sep = "\t", quote = FALSE, row.names = FALSE)
