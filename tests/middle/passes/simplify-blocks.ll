declare void @effect()

define void @secc.start(i1 %test) {
entry:
  br label %straight
straight:  ; removes: straight:
  br i1 %test, label %bare, label %busy
bare:      ; removes: bare:
  br label %end
busy:      ; keeps: busy:
  call void @effect()
  br label %end
end:
  ret void
}
