package dev.firn.testapp.load;

import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** What a load came to. Calls include the orders, the errors and the wrong answers. */
public record LoadResult(
    double seconds,
    long calls,
    long orders,
    long errors,
    long wrongAnswers,
    @Nullable String firstProblem) {

  public boolean clean() {
    return errors == 0 && wrongAnswers == 0;
  }

  public String summary() {
    return String.format(
        Locale.ROOT,
        "%,d calls in %.1f s (%,.0f a second), %,d orders, %,d errors, %,d wrong answers%s",
        calls,
        seconds,
        calls / seconds,
        orders,
        errors,
        wrongAnswers,
        firstProblem == null ? "" : "; the first: " + firstProblem);
  }
}
