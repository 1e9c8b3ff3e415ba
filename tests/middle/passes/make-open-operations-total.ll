; A sum wraps, and a divisor is kept from 0. A shift that is in range stays.

define i32 @secc.start(i32 %x, i32 %y) {
  %sum = add nsw i32 %x, %y
  %quotient = sdiv i32 %sum, %y
  %negated = sub i32 undef, %quotient
  %shifted = shl i32 %negated, 3
  ret i32 %shifted
}
; CHECK: %sum = add i32 %x, %y
; CHECK: [[DIVISOR:%.*]] = select
; CHECK: sdiv i32 %sum, [[DIVISOR]]
; CHECK: %negated = sub i32 0, %quotient
; CHECK: shl i32 %negated, 3
