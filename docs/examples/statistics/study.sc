#include <stdint.h>
struct patient { uint8_t risk; int16_t pressure; };
input private struct patient patients[];
output private long mean, variance;
output private int in_group[3];
output open int rows;

int main(void) {
    long sum = 0, squares = 0;
    rows = countof(patients);
    for (int i = 0; i < rows; i++) {
        sum += patients[i].pressure;
        squares += patients[i].pressure * patients[i].pressure;
        for (int group = 0; group < 3; group++) in_group[group] += patients[i].risk == group;
    }
    mean = sum / rows;
    variance = (rows * squares - sum * sum) / (rows * rows);
}
