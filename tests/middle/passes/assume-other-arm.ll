; Behind a test that the length is not 0, it is the constant. Elsewhere it is not.

declare void @use(i32)

define void @secc.start(i1 %outside) {
  %length = select i1 %outside, i32 0, i32 8
  %some = icmp ne i32 %length, 0
  br i1 %some, label %taken, label %end
taken:
  call void @use(i32 %length)
  br label %end
end:
  call void @use(i32 %length)
  ret void
}
; CHECK: @use(i32 8)
; CHECK: @use(i32 %length)
