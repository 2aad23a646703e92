foreach(topic building contacts pairs sum)
  polyoverlap_add_test(compound_${topic} test_${topic}.c)
endforeach()
