/* keep, exported by Sheaf. */
/* spin -a FILE && gcc -O2 -DNOREDUCE -DVECTORSZ=4096 -o pan pan.c && ./pan -a -m1000000 -N spec1
   A failed `assert(!runaway)` is a runaway. Compile with -DNOCLAIM -DSAFETY to look for those alone.
   Time is not carried: a pending timer fires sooner or later, in any order with the others. */
/* Data is carried. */

#define TICK 0
#define e2_alarm 2
#define e4_recovered 4
#define e7_spent 7
#define e8_stunned 8
#define e10_seen 10 /* {distance: between -inf and 10.000} */
#define e11_seen 11 /* {distance: 10} */
#define e12_seen 12 /* {distance: between 10.000 and inf} */
#define START 13
#define IDLE 14
#define t15_turn 15

byte i0_Guard;
  /* 1: patrol, ready, timer turn, arrows 3 */
  /* 2: chase, ready, arrows 3 */
  /* 3: dazed, arrows 3 */
  /* 4: chase, ready, arrows 2 */
  /* 5: dazed, arrows 3 */
  /* 6: patrol, ready, timer turn, arrows 3 */
  /* 7: chase, ready, arrows 1 */
  /* 8: dazed, arrows 2 */
  /* 9: chase, ready, arrows 3 */
  /* 10: chase, ready, arrows 3 */
  /* 11: spent, shooting, arrows 0 */
  /* 12: chase, shooting, arrows 1 */
  /* 13: dazed, arrows 1 */
  /* 14: chase, ready, arrows 2 */
  /* 15: chase, ready, arrows 2 */
  /* 16: spent, ready, arrows 0 */
  /* 17: dazed, arrows 0 */
  /* 18: chase, ready, arrows 1 */
  /* 19: chase, ready, arrows 1 */
  /* 20: spent, ready, arrows 0 */
  /* 21: spent, shooting, arrows 0 */
  /* 22: chase, shooting, arrows 1 */
  /* 23: spent, shooting, arrows 0 */
  /* 24: chase, shooting, arrows 1 */
  /* 25: spent, ready, arrows 0 */
  /* 26: spent, ready, arrows 0 */

byte i1_Bell;
  /* 1: quiet */

chan ai = [2] of { byte };
chan game = [2] of { byte };
byte occasion;
byte deliveries;
bit started, settled, runaway;

inline send(queue, event) {
  if
  :: len(queue) < 2 -> queue!event
  :: else -> runaway = true
  fi
}

active proctype npc() {
  do
  :: atomic {
    if
    :: !started -> occasion = START; started = true
    :: settled && (true) -> occasion = IDLE
    :: settled && (true) -> occasion = TICK
    :: settled && ((i0_Guard == 1 || i0_Guard == 6)) -> occasion = t15_turn
    :: settled && ((i0_Guard == 3 || i0_Guard == 5 || i0_Guard == 8 || i0_Guard == 13 || i0_Guard == 17)) -> occasion = e4_recovered
    :: settled && ((i0_Guard == 1 || i0_Guard == 2 || i0_Guard == 4 || i0_Guard == 6 || i0_Guard == 7 || i0_Guard == 9 || i0_Guard == 10 || i0_Guard == 14 || i0_Guard == 15 || i0_Guard == 16 || i0_Guard == 18 || i0_Guard == 19 || i0_Guard == 20 || i0_Guard == 25 || i0_Guard == 26)) -> occasion = e10_seen
    :: settled && ((i0_Guard == 1 || i0_Guard == 2 || i0_Guard == 4 || i0_Guard == 6 || i0_Guard == 7 || i0_Guard == 9 || i0_Guard == 10 || i0_Guard == 14 || i0_Guard == 15 || i0_Guard == 16 || i0_Guard == 18 || i0_Guard == 19 || i0_Guard == 20 || i0_Guard == 25 || i0_Guard == 26)) -> occasion = e11_seen
    :: settled && ((i0_Guard == 1 || i0_Guard == 2 || i0_Guard == 4 || i0_Guard == 6 || i0_Guard == 7 || i0_Guard == 9 || i0_Guard == 10 || i0_Guard == 14 || i0_Guard == 15 || i0_Guard == 16 || i0_Guard == 18 || i0_Guard == 19 || i0_Guard == 20 || i0_Guard == 25 || i0_Guard == 26)) -> occasion = e12_seen
    :: settled && ((i0_Guard == 1 || i0_Guard == 2 || i0_Guard == 4 || i0_Guard == 6 || i0_Guard == 7 || i0_Guard == 9 || i0_Guard == 10 || i0_Guard == 11 || i0_Guard == 12 || i0_Guard == 14 || i0_Guard == 15 || i0_Guard == 16 || i0_Guard == 18 || i0_Guard == 19 || i0_Guard == 20 || i0_Guard == 21 || i0_Guard == 22 || i0_Guard == 23 || i0_Guard == 24 || i0_Guard == 25 || i0_Guard == 26)) -> occasion = e8_stunned
    :: nempty(ai) -> ai?occasion
    :: empty(ai) && nempty(game) -> game?occasion
    fi;
    if
    :: occasion == e4_recovered ->
      if
      :: i0_Guard == 3 -> i0_Guard = 6
      :: i0_Guard == 5 -> i0_Guard = 9; send(ai, e2_alarm)
      :: i0_Guard == 8 -> i0_Guard = 14; send(ai, e2_alarm)
      :: i0_Guard == 13 -> i0_Guard = 18; send(ai, e2_alarm)
      :: i0_Guard == 17 -> i0_Guard = 20; send(game, e7_spent)
      :: else -> skip
      fi;
    :: occasion == e8_stunned ->
      if
      :: i0_Guard == 1 -> i0_Guard = 3
      :: i0_Guard == 2 -> i0_Guard = 5
      :: i0_Guard == 4 -> i0_Guard = 8
      :: i0_Guard == 6 -> i0_Guard = 3
      :: i0_Guard == 7 -> i0_Guard = 13
      :: i0_Guard == 9 -> i0_Guard = 5
      :: i0_Guard == 10 -> i0_Guard = 5
      :: i0_Guard == 11 -> i0_Guard = 17
      :: i0_Guard == 12 -> i0_Guard = 13
      :: i0_Guard == 14 -> i0_Guard = 8
      :: i0_Guard == 15 -> i0_Guard = 8
      :: i0_Guard == 18 -> i0_Guard = 13
      :: i0_Guard == 19 -> i0_Guard = 13
      :: i0_Guard == 20 -> i0_Guard = 17
      :: i0_Guard == 21 -> i0_Guard = 17
      :: i0_Guard == 22 -> i0_Guard = 13
      :: i0_Guard == 23 -> i0_Guard = 17
      :: i0_Guard == 24 -> i0_Guard = 13
      :: else -> skip
      fi;
    :: occasion == e10_seen ->
      if
      :: i0_Guard == 1 -> i0_Guard = 2; send(ai, e2_alarm)
      :: i0_Guard == 1 -> skip
      :: i0_Guard == 2 -> i0_Guard = 4
      :: i0_Guard == 4 -> i0_Guard = 7
      :: i0_Guard == 6 -> i0_Guard = 10; send(ai, e2_alarm)
      :: i0_Guard == 6 -> skip
      :: i0_Guard == 7 -> i0_Guard = 11; send(game, e7_spent)
      :: i0_Guard == 7 -> i0_Guard = 12
      :: i0_Guard == 9 -> i0_Guard = 14
      :: i0_Guard == 10 -> i0_Guard = 15
      :: i0_Guard == 14 -> i0_Guard = 18
      :: i0_Guard == 15 -> i0_Guard = 19
      :: i0_Guard == 18 -> i0_Guard = 21; send(game, e7_spent)
      :: i0_Guard == 18 -> i0_Guard = 22
      :: i0_Guard == 19 -> i0_Guard = 23; send(game, e7_spent)
      :: i0_Guard == 19 -> i0_Guard = 24
      :: else -> skip
      fi;
    :: occasion == e11_seen ->
      if
      :: i0_Guard == 2 -> i0_Guard = 4
      :: i0_Guard == 4 -> i0_Guard = 7
      :: i0_Guard == 7 -> i0_Guard = 11; send(game, e7_spent)
      :: i0_Guard == 7 -> i0_Guard = 12
      :: i0_Guard == 9 -> i0_Guard = 14
      :: i0_Guard == 10 -> i0_Guard = 15
      :: i0_Guard == 14 -> i0_Guard = 18
      :: i0_Guard == 15 -> i0_Guard = 19
      :: i0_Guard == 18 -> i0_Guard = 21; send(game, e7_spent)
      :: i0_Guard == 18 -> i0_Guard = 22
      :: i0_Guard == 19 -> i0_Guard = 23; send(game, e7_spent)
      :: i0_Guard == 19 -> i0_Guard = 24
      :: else -> skip
      fi;
    :: occasion == e12_seen ->
      if
      :: i0_Guard == 2 -> i0_Guard = 4
      :: i0_Guard == 4 -> i0_Guard = 7
      :: i0_Guard == 7 -> i0_Guard = 11; send(game, e7_spent)
      :: i0_Guard == 7 -> i0_Guard = 12
      :: i0_Guard == 9 -> i0_Guard = 14
      :: i0_Guard == 10 -> i0_Guard = 15
      :: i0_Guard == 14 -> i0_Guard = 18
      :: i0_Guard == 15 -> i0_Guard = 19
      :: i0_Guard == 18 -> i0_Guard = 21; send(game, e7_spent)
      :: i0_Guard == 18 -> i0_Guard = 22
      :: i0_Guard == 19 -> i0_Guard = 23; send(game, e7_spent)
      :: i0_Guard == 19 -> i0_Guard = 24
      :: else -> skip
      fi;
    :: occasion == START ->
      if
      :: i0_Guard == 0 -> i0_Guard = 1
      :: else -> skip
      fi;
      if
      :: i1_Bell == 0 -> i1_Bell = 1
      :: else -> skip
      fi;
    :: else -> skip
    fi;
    settled = len(ai) + len(game) == 0;
    occasion = 0;
    assert(!runaway)
  }
  od
}
