/* A call that is quick even in a library that was built without optimisation. */
#include <knell.h>
#include <stdio.h>

int main(void) {
  const double point[] = {0, 0, 1, 0, 1};
  double waveform[2];
  if (knell_postmerger_get_waveform(point, 5, 100, waveform, 2, NULL) != KNELL_OK) return 1;
  printf("cos 1 = %.12f\n", waveform[0]);
  return 0;
}
