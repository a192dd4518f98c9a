/* Finds the brightest row and the brightest column of a made-up picture. */
#include <stdio.h>

enum { SIZE = 2048 };

unsigned char pixels[SIZE][SIZE];
int rows[SIZE], columns[SIZE];

void draw(void) {
  for (int y = 0; y < SIZE; y++)
    for (int x = 0; x < SIZE; x++)
      pixels[y][x] = (x * y) >> 7;
}

void sum_rows(void) {
  for (int y = 0; y < SIZE; y++)
    for (int x = 0; x < SIZE; x++)
      rows[y] += pixels[y][x];
}

void sum_columns(void) {
  for (int y = 0; y < SIZE; y++)
    for (int x = 0; x < SIZE; x++)
      columns[x] += pixels[y][x];
}

int brightest(const int *sums) {
  int best = 0;
  for (int i = 1; i < SIZE; i++)
    if (sums[i] > sums[best]) best = i;
  return best;
}

int main(void) {
  draw();
  sum_rows();
  sum_columns();
  printf("row %d, column %d\n", brightest(rows), brightest(columns));
}
