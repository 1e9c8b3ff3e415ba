// Classifies a private picture of 8 by 8 pixels with an open network: one hidden layer of rectified
// linear units, with 8-bit weights.
#include <stdint.h>
#include <stdio.h>

#define PIXELS 64
#define HIDDEN 16
#define CLASSES 10

input private uint8_t pixels[PIXELS];
input open int8_t hidden_weights[HIDDEN][PIXELS], class_weights[CLASSES][HIDDEN];
input open int16_t hidden_biases[HIDDEN], class_biases[CLASSES];

int main(void) {
    int32_t hidden[HIDDEN];
    for (int i = 0; i < HIDDEN; i++) {
        int32_t sum = hidden_biases[i];
        for (int j = 0; j < PIXELS; j++) sum += hidden_weights[i][j] * pixels[j];
        hidden[i] = sum > 0 ? sum : 0;
    }
    int64_t scores[CLASSES];
    for (int i = 0; i < CLASSES; i++) {
        scores[i] = class_biases[i];
        for (int j = 0; j < HIDDEN; j++) scores[i] += (int64_t)class_weights[i][j] * hidden[j];
    }
    int best = 0;
    int64_t highest = scores[0];
    for (int i = 1; i < CLASSES; i++) {
        if (scores[i] > highest) {
            highest = scores[i];
            best = i;
        }
    }
    printf("class %d, score %lld\n", best, (long long)highest);
    return 0;
}
