/* Counts the words and numbers of a private text. */
#include <stdio.h>

typedef enum { SPACE, WORD = 4, NUMBER, LAST = NUMBER } State;
enum sign { MINUS = -1, ZERO, PLUS, };

input private char text[8];

static State classify(char c)
{
	if (c >= '0' && c <= '9')
		return NUMBER;
	else if (c > ' ')
		return WORD;
	return SPACE;
}

int main()
{
	State state = SPACE;
	int words = 0, numbers = 0;
	unsigned i;

	for (i = 0; i < sizeof text; ++i) {
		State next = classify(text[i]);
		if (state == SPACE)
			switch (next) {
			case WORD: words++; break;
			case NUMBER: numbers++; break;
			default: ;
			}
		state = next;
	}
	enum sign balance = words > numbers ? PLUS : MINUS;
	printf("%d %d %d\n", words, numbers, balance);
	printf("%d %d %zu %d %d\n", LAST, ZERO, sizeof(State), (State)-1 > 0, (enum sign)-1 > 0);
}
